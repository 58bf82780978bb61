// From touched pieces to a move. A move lists the keys of its pieces, which may be touched in any order.

const MOST_SUGGESTED = 3; // So few moves are offered as buttons before all their pieces are touched.

// What a move still needs after these keys, or null if it does not have them all.
function lacking(move, keys) {
  const rest = [...move.keys];
  for (const key of keys) {
    if (!rest.includes(key)) return null;
    rest.splice(rest.indexOf(key), 1);
  }
  return rest;
}

// The keys that lead on, the moves to offer as buttons, and the one move that is decided, if any.
function narrow(moves, keys) {
  const left = moves.map((move, number) => ({ ...move, number, rest: lacking(move, keys) })).filter(({ rest }) => rest);
  const isTouched = keys.length > 0;
  return {
    next: new Set(left.flatMap(({ rest }) => rest)),
    offered: left.filter(({ rest }) => !rest.length || (isTouched && left.length <= MOST_SUGGESTED)),
    decided: isTouched && left.length === 1 && !left[0].rest.length ? left[0] : null,
  };
}
