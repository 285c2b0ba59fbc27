// Sends the parent the units that differ from what it has.
import type { Compilation } from "./compilation";
import type { Reply } from "./messages";
import type { Unit } from "./unit";

/** Small enough that reading one does not keep the parent from its editor. */
const MESSAGE_CHARACTERS = 100_000;

export class UnitSender {
  private readonly sent = new Map<string, string>();
  private batch: string[] = [];
  private characters = 0;

  constructor(private readonly send: (reply: Reply) => void) {}

  add(unit: Unit, compilation: Compilation): void {
    const json = JSON.stringify(unit.takeResult());
    if (this.sent.get(unit.path) === json) return;
    this.sent.set(unit.path, json);
    this.batch.push(json);
    this.characters += json.length;
    if (this.characters >= MESSAGE_CHARACTERS) this.flush(compilation);
  }

  /** Also tells which of the paths, by default all that the parent has, have no unit now. */
  finish(compilation: Compilation, paths: readonly string[] = [...this.sent.keys()]): void {
    this.flush(
      compilation,
      paths.filter((path) => !compilation.units.has(path) && this.sent.delete(path)),
    );
  }

  private flush({ started }: Compilation, removed: readonly string[] = []): void {
    if (this.batch.length + removed.length > 0) this.send({ kind: "units", units: this.batch, removed, started });
    this.batch = [];
    this.characters = 0;
  }
}
