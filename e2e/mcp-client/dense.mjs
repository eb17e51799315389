/** A tool's result of about this many JSON values, in the shape that costs the most to parse. */
export const denseResult = ({ values }) => ({
  content: [],
  structuredContent: { rows: Array.from({ length: values / 2 }, (_, n) => ({ n })) },
});
