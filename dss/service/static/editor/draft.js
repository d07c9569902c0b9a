// The changes that are not yet saved, laid over the rules in force. They outlast a reload of the page.
// Each change remembers what it replaces, so that another person's save can be told from one's own.

const canonical = (value) =>
  JSON.stringify(value && typeof value === "object" ? Object.entries(value).sort() : (value ?? null));
export const same = (one, other) => canonical(one) === canonical(other);

export class Draft {
  /** The rules in force, as GET /v1/rules gives them. */
  base = null;
  #saved = new Map();
  #edits = new Map(JSON.parse(sessionStorage.draft ?? "[]"));

  constructor(onChange) {
    this.onChange = onChange;
  }

  get size() {
    return this.#edits.size;
  }

  /** The body of a review or a save. */
  get body() {
    const edits = [...this.#edits.values()];
    return { rules: edits.filter((edit) => "rule" in edit), curves: edits.filter((edit) => "term" in edit) };
  }

  /** Move onto newer rules. An edit that they hold already is dropped, and a new rule gives way to one of its number. */
  rebase(base) {
    this.base = base;
    this.#saved = new Map([
      ...base.blocks.flatMap(({ name, rules }) => rules.map(([rule, cells]) => [keyOf({ block: name, rule }), cells])),
      ...base.numbers.flatMap(({ block, name, terms }) =>
        Object.entries(terms).map(([term, curve]) => [keyOf({ block, variable: name, term }), curve]),
      ),
    ]);
    for (const [key, edit] of [...this.#edits]) {
      const taken = edit.before === null && /^\d+$/.test(edit.rule) && this.#saved.has(key);
      const done = same(this.#saved.get(key), edit.after);
      if (done || taken) this.#edits.delete(key);
      if (taken && !done) this.set({ block: edit.block, rule: this.nextNumber(edit.block) }, edit.after);
    }
    this.#keep();
  }

  /** A place is `{ block, rule }` or `{ block, variable, term }`. */
  saved = (place) => this.#saved.get(keyOf(place)) ?? null;

  now = (place) => (this.#edits.has(keyOf(place)) ? this.#edits.get(keyOf(place)).after : this.saved(place));

  /** Set a rule's cells or a curve's text. Null removes a rule. */
  set(place, after) {
    this.setAll([[place, after]]);
  }

  setAll(changes) {
    for (const [place, after] of changes) {
      const key = keyOf(place);
      const before = this.#edits.has(key) ? this.#edits.get(key).before : this.saved(place);
      if (same(after, this.saved(place))) this.#edits.delete(key);
      else this.#edits.set(key, { ...place, before, after });
    }
    this.#keep();
  }

  /** The ids of a block's rules, with the removed and the added ones. */
  ids(block) {
    const saved = this.base.blocks.find(({ name }) => name === block)?.rules.map(([rule]) => rule) ?? [];
    return [...new Set([...saved, ...this.body.rules.filter((edit) => edit.block === block).map((edit) => edit.rule)])];
  }

  nextNumber = (block) => String(Math.max(0, ...this.ids(block).filter((id) => /^\d+$/.test(id))) + 1);

  /** The edits of things that someone else has changed since. */
  get clashes() {
    return [...this.#edits.values()].filter((edit) => !same(edit.before, this.saved(edit)));
  }

  settle(edit, keepMine) {
    if (keepMine) edit.before = this.saved(edit);
    else this.#edits.delete(keyOf(edit));
    this.#keep();
  }

  clear() {
    this.#edits.clear();
    this.#keep();
  }

  #keep() {
    sessionStorage.draft = JSON.stringify([...this.#edits]);
    this.onChange();
  }
}

const keyOf = ({ block, rule, variable, term }) => JSON.stringify([block, rule, variable, term]);
