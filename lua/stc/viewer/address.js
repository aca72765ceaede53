// Keeps `#frame=N` in the address and the frame shown the same.

// Browsers refuse a page that changes its address much more often.
const REST_IN_MILLISECONDS = 320;

export class Address {
  writtenAt = -Infinity;

  constructor(onNumber) {
    this.read = () => {
      const number = /^#frame=(\d+)$/.exec(location.hash)?.[1];
      if (number) onNumber(Number(number));
    };
    addEventListener("hashchange", this.read);
  }

  write(number) {
    clearTimeout(this.timer);
    const replace = () => {
      this.writtenAt = performance.now();
      history.replaceState(null, "", `#frame=${number}`);
    };
    const rest = this.writtenAt + REST_IN_MILLISECONDS - performance.now();
    this.timer = setTimeout(replace, Math.max(0, rest));
  }
}
