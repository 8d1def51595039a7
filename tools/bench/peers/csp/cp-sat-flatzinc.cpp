// cp-sat-flatzinc MODEL.fzn SECONDS SEED: CP-SAT on one thread with free search, printing each better solution.
// conda-forge's OR-Tools has the FlatZinc library but no program that calls it.
#include <cstdlib>
#include <iostream>

#include "ortools/util/logging.h"
#include "ortools/flatzinc/cp_model_fz_solver.h"
#include "ortools/flatzinc/parser.h"
#include "ortools/flatzinc/presolve.h"

using namespace operations_research;

int main(int count, char** arguments) {
  fz::Model model("model");
  if (count != 4 || !fz::ParseFlatzincFile(arguments[1], &model)) return 2;
  SolverLogger silent, solutions;
  solutions.EnableLogging(true);
  solutions.AddInfoLoggingCallback([](const std::string& line) { std::cout << line << std::endl; });
  fz::Presolver(&silent).Run(&model);

  fz::FlatzincSatParameters parameters;
  parameters.use_free_search = true;
  parameters.display_all_solutions = true;
  parameters.number_of_threads = 1;
  parameters.max_time_in_seconds = std::atof(arguments[2]);
  parameters.random_seed = std::atoi(arguments[3]);
  sat::SolveFzWithCpModelProto(model, parameters, "", &silent, &solutions);
}
