// Choosing a game, a variant, rivals and a seat, among what the server offers.

const lobby = { offer: null, wish: null, levels: new Map() };

const firstOf = (choices, ...wanted) => wanted.find((each) => choices.includes(each)) ?? choices[0];

async function openLobby() {
  const offer = await call("api/play/offer");
  if (offer.error) return complain(offer.error);
  const given = Object.entries(offer.chosen).filter(([, value]) => value !== null && value.length !== 0);
  const rival = new URLSearchParams(location.hash.slice(1)).get("rival");
  lobby.offer = offer;
  lobby.wish ??= { options: {}, rivals: [], levels: [], ...Object.fromEntries(given) };
  if (rival) lobby.wish.rivals[0] = rival;
  drawLobby();
}

// Bends the wish to the game that it names, and returns the choices that are left.
function settle() {
  const { offer, wish } = lobby;
  const game = offer.games.find(({ name }) => name === wish.game) ?? offer.games[0];
  const variant = game.variants.find(({ name }) => name === wish.variant) ?? game.variants[0];
  const options = game.options.filter(({ variants }) => !variants.length || variants.includes(variant.name));
  const rivals = offer.rivals.filter(({ games }) => !games.length || games.includes(game.name));
  const players = firstOf(variant.players, wish.players);
  const typed = rivals.map((rival) => rival.typed);
  Object.assign(wish, { game: game.name, variant: variant.name, players, seat: Math.min(wish.seat ?? 0, players - 1) });
  wish.options = Object.fromEntries(options.map((each) => [each.name, firstOf(each.choices, wish.options[each.name], each.default)]));
  wish.rivals = Array.from({ length: players - 1 }, (_, index) => firstOf(typed, wish.rivals[index], wish.rival));
  wish.levels = wish.rivals.map((rival, index) => (levelsOf(rival).choices?.includes(wish.levels[index]) ? wish.levels[index] : null));
  return { game, variant, options, rivals };
}

// Only a started bot can say whether it has levels, so they come a moment later.
function levelsOf(rival) {
  const name = `${lobby.wish.game} ${rival}`;
  if (rival && !lobby.levels.has(name)) {
    lobby.levels.set(name, {});
    const take = (found) => found.choices && lobby.levels.set(name, found) && drawLobby();
    call("api/play/levels", { ...lobby.wish, rival }).then(take, () => lobby.levels.delete(name));
  }
  return lobby.levels.get(name) ?? {};
}

function drawLobby() {
  const { offer, wish } = lobby;
  const { game, variant, options, rivals } = settle();
  const changing = (change) => (event) => {
    change(event.target.value);
    drawLobby();
  };
  const tile = (field, value, title, about) =>
    html(
      "label",
      { class: "tile" },
      html("input", { type: "radio", id: `${field}-${value}`, name: field, value, checked: wish[field] === value, onchange: changing(() => (wish[field] = value)) }),
      html("b", {}, title),
      html("span", {}, about),
    );
  const option = (value, chosen, words = value) => html("option", { value, selected: value === chosen }, words);
  const select = (id, label, choices, change) => html("label", {}, html("span", {}, label), html("select", { id, onchange: changing(change) }, choices));
  const seatsIn = (variants) => {
    const counts = variants.flatMap(({ players }) => players);
    return `${[...new Set([Math.min(...counts), Math.max(...counts)])].join(" to ")} players`;
  };
  const seat = (number) => {
    if (number === wish.seat) return html("li", { "data-seat": number }, html("b", {}, "You"));
    const index = number - (number > wish.seat);
    const group = (label) =>
      html("optgroup", { label }, rivals.filter((each) => each.group === label).map((each) => option(each.typed, wish.rivals[index], each.label)));
    const { choices, default: usual } = levelsOf(wish.rivals[index]);
    const strength = (level) => `${level}${{ [choices[0]]: ", the easiest", [choices.at(-1)]: ", the hardest" }[level] ?? ""}`;
    return html(
      "li",
      { "data-seat": number },
      select(`rival-${index}`, "Rival", [...new Set(rivals.map((each) => each.group))].map(group), (value) => (wish.rivals[index] = value)),
      choices && select(`level-${index}`, "Level", choices.map((each) => option(each, wish.levels[index] ?? usual, strength(each))), (value) => (wish.levels[index] = Number(value))),
    );
  };
  const seats = Array.from({ length: wish.players }, (_, number) => number);
  const focused = document.activeElement.id;
  byId("games").replaceChildren(...offer.games.map((each) => tile("game", each.name, each.title, seatsIn(each.variants))));
  byId("variants").replaceChildren(...game.variants.map((each) => tile("variant", each.name, asWords(each.name), asWords(each.summary))));
  byId("settings").replaceChildren(
    select("players", "Players", variant.players.map((count) => option(count, wish.players)), (value) => (wish.players = Number(value))),
    select("seat", "Your seat", seats.map((number) => option(number, wish.seat, ORDINALS[number] ?? number + 1)), (value) => (wish.seat = Number(value))),
    ...options.map(({ name, summary, choices }) =>
      select(`option-${name}`, asWords(summary), choices.map((each) => option(each, wish.options[name])), (value) => (wish.options[name] = value)),
    ),
  );
  byId("seats").replaceChildren(...(rivals.length ? seats.map(seat) : [html("li", {}, "No bot plays this game yet.")]));
  byId("start").disabled = !rivals.length;
  byId("credit").textContent = game.credit;
  if (focused) byId(focused)?.focus();
}

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"];

byId("lobby").addEventListener("submit", (event) => {
  event.preventDefault();
  start(lobby.wish);
});
