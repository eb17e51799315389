// A bar on a terminal, under a line for each finished episode. In a log, the lines alone.
import cliProgress from "cli-progress";

export function showProgress(total: number, done: number) {
  const format = "{bar} {value}/{total}  {left}  {doing}";
  const bars = process.stderr.isTTY ? new cliProgress.MultiBar({ format, fps: 2, barsize: 24, clearOnComplete: true }) : undefined;
  const bar = bars?.create(total, done, { left: "", doing: "starting the browser" });
  const began = performance.now();
  let count = done;
  return {
    doing: (doing: string) => bar?.update({ doing }),
    finished(line: string) {
      count++;
      const minutes = ((performance.now() - began) / (count - done) / 60_000) * (total - count);
      bar?.update(count, { left: `${Math.ceil(minutes)} min left` });
      if (!bars) return console.error(`[${count}/${total}] ${line}`);
      bars.log(`${line}\n`);
      bars.update();
    },
    close: () => bars?.stop(),
  };
}
