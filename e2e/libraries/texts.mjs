// What the editors are given to type.

export const PROSE = "Dear Zoë,\n温室里的番茄熟了。\nПривет, مرحبا 👩‍🌾";

/** Keys in place of a paste would double its indentation and its closing brackets. */
export const CODE = 'function greet(name) {\n    if (name) {\n        return ["你好", name];\n    }\n\n    return "Привет 👩‍🌾";\n}';

/** More lines than an editor draws at once. */
export const LONG_CODE = Array.from({ length: 500 }, (_, at) => `let old${at};`).join("\n");
