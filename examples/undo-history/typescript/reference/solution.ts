export class History<T> {
  private states: T[];
  private position = 0;

  constructor(
    initial: T,
    private readonly depth: number,
  ) {
    this.states = [initial];
  }

  get current(): T {
    return this.states[this.position];
  }

  record(state: T): void {
    this.states = [...this.states.slice(0, this.position + 1), state].slice(-this.depth - 1);
    this.position = this.states.length - 1;
  }

  undo(): boolean {
    return this.move(-1);
  }

  redo(): boolean {
    return this.move(1);
  }

  private move(step: number): boolean {
    const possible = this.position + step in this.states;
    if (possible) this.position += step;
    return possible;
  }
}
