% A sum for each window. The standard library chains prefix sums, along all of which local search must carry each change.
predicate fzn_sliding_sum(int: low, int: up, int: seq, array[int] of var int: vs) =
  let {
    array[int] of var int: x = array1d(vs);
  } in forall(first in 1..length(x) - seq + 1)(
    let {
      var int: total = sum(i in first..first + seq - 1)(x[i]);
    } in low <= total /\ total <= up
  );
