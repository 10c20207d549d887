// Conjugate gradients with IC0, for a symmetric positive definite matrix in a Matrix Market file.
#include "examples/conjugate_gradients.hpp"

namespace client::example {
namespace {

int solve(const System& system) {
  const Ic0 ic0(system.algebra, system.factors.descriptor);
  const ConjugateGradients cg{system.algebra};
  return cg.solve(
      system.stream, [&] { system.multiply(cg.p, cg.z); }, [&] { ic0.apply(cg.r, cg.z); }, system.b, system.x);
}

}  // namespace
}  // namespace client::example

int main(int argc, char** argv) { return client::example::run(argc, argv, client::example::solve); }
