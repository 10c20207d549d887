// SpMV on seeded random cases.
#include "spmv/types.hpp"
#include "tests/harness/formats.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

TEST(SpmvProperties, RandomCasesMatchTheReference) {
  const std::vector<Types> types = types_in(sparse::kSpmvTypes);
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Pattern pattern = random_pattern(random);
    const ProductSpec spec{types[random.below(std::ssize(types))], kOps[random.below(3)], kPlannings[random.below(3)]};
    EXPECT_TRUE(Product(pattern, spec.variant(random.below(240))).matches_reference()) << "seed " << seed;
  }
}

Number inner_product(const Values& u, const Values& v) {
  Number sum;
  for (int64_t i = 0; i < u.size(); ++i) sum += u[i] * std::conj(v[i]);
  return sum;
}

/// <A x, y> = <x, A^H y>, exactly, since small integers are not rounded.
TEST(SpmvProperties, ConjugateTransposeIsTheAdjoint) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Pattern pattern = random_pattern(random);
    const Types types = Types::uniform(SPARSE_C64);
    Product forward(pattern, {types, SPARSE_OP_NONE, kPlannings[random.below(3)]});
    Product adjoint(pattern, {types, SPARSE_OP_CONJUGATE_TRANSPOSE, kPlannings[random.below(3)]});
    const Values values = small_values(SPARSE_C64, pattern.nnz(), random.bits());
    for (Product* product : {&forward, &adjoint}) {
      product->a.values.write(values);
      product->x.write(small_values(SPARSE_C64, product->x.size(), random.bits()));
    }
    EXPECT_EQ(inner_product(forward.run(), adjoint.x.read()), inner_product(forward.x.read(), adjoint.run()))
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace client::test
