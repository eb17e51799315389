// What it costs the panel's main thread to show a streamed answer.
import { baseline, medians, report } from "../support/bench.mjs";
import { answer } from "./streaming/answers.mjs";
import { startStreamer } from "./streaming/streamer.mjs";

const INTERVAL_MS = 50;
const [small, large, sections] = [answer("mixed", 10_000), answer("mixed", 100_000), answer("sections", 100_000)];

const ours = await startStreamer();
const theirs = baseline && (await startStreamer(baseline));
try {
  const of = (figure, streamer, text, interval) =>
    streamer && (async () => (await streamer.stream(text, interval))[figure]);
  const it = await medians({
    small: of("cpu", ours, small, INTERVAL_MS),
    large: of("cpu", ours, large, INTERVAL_MS),
    theirLarge: of("cpu", theirs, large, INTERVAL_MS),
    sections: of("cpu", ours, sections, INTERVAL_MS),
    theirSections: of("cpu", theirs, sections, INTERVAL_MS),
    longest: of("longest", ours, large),
    theirLongest: of("longest", theirs, large),
    frames: of("frames", ours, large),
    theirFrames: of("frames", theirs, large),
  });
  report("Streaming", [
    { work: "CPU for 100 KB, 200 characters every 50 ms", value: it.large, against: it.theirLarge, atMost: 0.15 },
    { work: "The same, against 10 KB", value: it.large, against: it.small, atMost: 12 },
    { work: "CPU for 100 KB of short sections, at that pace", value: it.sections, against: it.theirSections, atMost: 0.15 },
    { work: "Unpaced: the longest task over 50 ms, or 0", value: it.longest, atMost: 50 },
    { work: "Unpaced: frames that add text", value: it.frames, unit: "" },
    ...(theirs
      ? [
          { work: "Unpaced, in the baseline: the longest task", value: it.theirLongest },
          { work: "Unpaced, in the baseline: frames that add text", value: it.theirFrames, unit: "" },
        ]
      : []),
  ]);
} finally {
  await Promise.all([ours.close(), theirs?.close()]);
}
