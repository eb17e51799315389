export { richText as default } from "./rich-text.mjs";
