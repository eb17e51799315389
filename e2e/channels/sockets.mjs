import { once } from "node:events";
import { WebSocketServer } from "ws";

/** A WebSocket server on a free loopback port that speaks JSON. `greet(peer)` gets each new client. */
export async function listenForSockets(greet) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const peers = [];
  server.on("connection", (socket, request) => {
    const peer = {
      path: new URL(request.url, "ws://localhost").pathname,
      send: (value) => socket.send(JSON.stringify(value)),
      onValue: (handle) => socket.on("message", (data) => handle(JSON.parse(String(data)))),
      close: (code) => socket.close(code),
      drop: () => socket.terminate(),
    };
    socket.on("error", peer.drop);
    peers.push(peer);
    greet(peer);
  });
  await once(server, "listening");
  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    peers,
    close() {
      for (const peer of peers) peer.drop();
      server.close();
    },
  };
}
