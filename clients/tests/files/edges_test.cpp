// Edge lists.
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

class Edges : public FileTest {
 protected:
  std::string edges(std::string_view text, const ValueRange& range = {}) const {
    return outcome(save(text, "a.edges"), range);
  }
};

TEST_F(Edges, ReadsAsPeopleSaveThem) {
  for (const char* text :
       {"2 0\n0 1\n", "# Nodes: 3\n% 5 5\n\n2\t0 # back\r\n0.0e+00   1.00\r\n2 0", "id_1,id_2\n2,0\n,\n0, 1\n",
        "\xEF\xBB\xBFMy graph;;\r;;\r\"from\";\"to\";\r\"2\";\"0\";\r+0;1;\r"}) {
    EXPECT_EQ(edges(text), "3x3 (0,1)=1 (2,0)=1") << text;
  }
}

TEST_F(Edges, SumsTheWeightsOfRepeatedEdges) {
  EXPECT_EQ(edges("source,target,weight\n1,0,0.5\n0,0,-2e1\n1,0,2\n"), "2x2 (0,0)=-20 (1,0)=2.5");
}

TEST_F(Edges, FindsNamedColumnsInAnyPlace) {
  for (const char* text : {"Weight,To,From\n5,0,2\n7,1,0\n", ",src,dst,weight\n0,2,0,5\n1,0,1,7\n",
                           "note\tweight\tsource\ttarget\nx\t5\t2\t0\ny\t7\t0\t1\n",
                           "Source,Target,Label,Weight,Note\n2,0,\"a,1; b\",5,\n0,1,,7,c\n"}) {
    EXPECT_EQ(edges(text), "3x3 (0,1)=7 (2,0)=5") << text;
  }
  EXPECT_EQ(edges(",target,source\n0,0,2\n1,1,0\n"), "3x3 (0,1)=1 (2,0)=1");
  EXPECT_EQ(edges("source,target,weight,id\n0,1,2,3\n1,1,2,5,4\n"), ":3: the line has 5 columns, but the header has 4");
  EXPECT_EQ(edges("source,target,weight\n0,1,\n"), ":2: the weight is missing");
}

TEST_F(Edges, TakesNodesUpToTheLimit) {
  EXPECT_EQ(edges("0 1099511627775"), "1099511627776x1099511627776 (0,1099511627775)=1");
  EXPECT_EQ(edges("0 1099511627776"), ":1: the target '1099511627776' is not an integer from 0 to 1099511627775");
}

TEST_F(Edges, RefusesWhatIsAmbiguous) {
  for (const char* text : {",a,b\n0,5,6\n", "\ta\tb\n0\t5\t6\n", "\"a\" \"b\"\n\"1\" 5 6\n"})
    EXPECT_TRUE(edges(text).starts_with(":2: the first column has no name")) << text;
  for (const char* text : {"Weight,a,b\n2,0,1\n", "id,source,target\n0,1,2\n", "to,from,cost\n0,1,2\n"})
    EXPECT_TRUE(edges(text).starts_with(":2: the columns are not in the usual order")) << text;
  EXPECT_TRUE(edges("source,target,cost,year\n0,1,2,3\n").starts_with(":2: the line has 4 columns; keep only"));
  EXPECT_EQ(edges("0;1;2,5\n"), ":1: the weight '2,5' is not a number");
  EXPECT_EQ(edges("0\t1\t2,5\n"), ":1: the weight '2,5' is not a number");
  EXPECT_TRUE(edges("0,1,2,5\n").starts_with(":1: the line has 4 columns; keep only"));
  EXPECT_EQ(edges("3 3 1\n1 2\n"), ":2: the line has 2 columns, but the first edge has 3");
}

TEST_F(Edges, RefusesWhatIsNoEdge) {
  EXPECT_EQ(edges("# nothing\n"), ":1: the file has no edge between numbered nodes");
  EXPECT_EQ(edges("ann bob\nbob cy\n"), ":2: the file has no edge between numbered nodes");
  EXPECT_EQ(edges("0 1\nann bob\n"), ":2: the source 'ann' is not a number");
  EXPECT_EQ(edges("0 1\n#N/A 1\n"), ":2: the source '#N/A' is not a number");
  EXPECT_EQ(edges("0,1,#DIV/0!\n"), ":1: the weight '#DIV/0!' is not a number");
  EXPECT_EQ(edges("0.5 1\n"), ":1: the source '0.5' is not an integer from 0 to 1099511627775");
  EXPECT_EQ(edges("0,,1\n"), ":1: the target is missing");
  EXPECT_EQ(edges("-1 1\n"), ":1: the source '-1' is not an integer from 0 to 1099511627775");
  EXPECT_TRUE(edges("0 1 200\n", i8_range).starts_with(":1: the value 200 does not fit i8"));
  EXPECT_TRUE(edges(std::string(400, '1')).ends_with("is longer than the limit of 300 characters"));
}

}  // namespace
}  // namespace client::test
