// Whether an answer that is one long block costs more with each line.
import { medians, report } from "../support/bench.mjs";
import { answer } from "./streaming/answers.mjs";
import { startStreamer } from "./streaming/streamer.mjs";

const INTERVAL_MS = 20;

const streamer = await startStreamer();
try {
  const rows = [];
  for (const shape of ["list", "table", "code"]) {
    const cpu = (size) => async () => (await streamer.stream(answer(shape, size), INTERVAL_MS)).cpu;
    const { value, against } = await medians({ against: cpu(10_000), value: cpu(100_000) });
    rows.push({ work: `CPU to stream one ${shape} block, 100 KB against 10 KB`, value, against });
  }
  report("One long block", rows);
} finally {
  await streamer.close();
}
