// A channel's settings, which the station passes as its environment.

export class Settings {
  #channel;
  #env;

  /**
   * @param {string} channel
   * @param {Record<string, string | undefined>} env
   */
  constructor(channel, env) {
    this.#channel = channel;
    this.#env = env;
  }

  /** @param {string} name */
  optional(name) {
    return this.#env[name]?.trim() || undefined;
  }

  /**
   * @param {string} name
   * @param {string} meaning What the value should be.
   * @param {(value: string) => boolean} [isValid]
   */
  required(name, meaning, isValid = () => true) {
    const value = this.optional(name);
    if (value === undefined || !isValid(value)) throw this.mistake(name, meaning);
    return value;
  }

  /**
   * @param {string} name
   * @param {string} meaning
   * @param {string} [fallback]
   */
  address(name, meaning, fallback) {
    if (fallback !== undefined && this.optional(name) === undefined) return fallback;
    return this.required(name, `${meaning} (http or https, with no password in it)`, isWebAddress);
  }

  /** @returns {string[]} */
  allowedSenders() {
    return JSON.parse(this.optional("BRIDGE_ALLOWED_SENDERS") ?? "[]");
  }

  /**
   * It never quotes the value, which may be a secret.
   * @param {string} name
   * @param {string} meaning
   */
  mistake(name, meaning) {
    return new Error(`set ${name} under [channels.${this.#channel}.env] in config.toml to ${meaning}`);
  }
}

/** @param {string} text */
function isWebAddress(text) {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}
