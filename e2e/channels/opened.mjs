/**
 * Starts a bundled channel in this process against `service`, as the host would, and stops both
 * when the test ends. `heard` gathers `{text, ...metadata}`.
 */
export async function opened(t, Channel, service, env = {}) {
  const channel = new Channel({ ...service.env, ...env });
  const heard = [];
  t.after(async () => {
    await channel.stop();
    await service.close();
  });
  channel.onMessage((text, metadata) => heard.push({ text, ...metadata }));
  await channel.start();
  return { channel, heard };
}

export const allowing = (...senders) => ({ BRIDGE_ALLOWED_SENDERS: JSON.stringify(senders) });
