% Repeatable data for the models here: a number in `range` that looks unrelated to its neighbours'.
function int: noise(int: stream, int: i, int: j, set of int: range) =
  let {
    int: prime = 1000003;
    int: a = (stream * 7919 + i * 104729 + j * 15485863 + 12345) mod prime;
    int: b = (a * a + 31 * i + 17) mod prime;
    int: c = (b * b + 57 * j + a) mod prime;
  } in min(range) + c mod card(range);

function int: noise(int: stream, int: i, set of int: range) = noise(stream, i, 0, range);
