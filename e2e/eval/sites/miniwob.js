// Follows MiniWoB++'s core.js. The episode starts by itself, with no cover, reward panel or timer.
/* global core, save, saved */
for (const furniture of ["createDisplay", "startEpisode", "countdownTimer", "canvasClear"]) core[furniture] = () => {};
core.cover_div = document.createElement("div");

core.endEpisode = (reward) => {
  if (!("reward" in saved)) save("reward", reward);
};

core.sentence = new Promise((resolve) => {
  // After the task's own `onload`, which is added later than this listener.
  addEventListener("load", () =>
    setTimeout(() => {
      Math.seedrandom(core.QueryString.seed ?? "1");
      core.startEpisodeReal();
      clearTimeout(core.EP_TIMER);
      const said = core.getUtterance();
      resolve(said.utterance ?? said);
    }),
  );
});
