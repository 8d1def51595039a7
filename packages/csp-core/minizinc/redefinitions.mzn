% This folder is puzzled's solver library. Each file replaces the standard library's file of the same name.
% A predicate with no body reaches the solver whole; src/formats/flatzinc/ says what each one means.

% Set variables become arrays of Booleans.
include "nosets.mzn";
