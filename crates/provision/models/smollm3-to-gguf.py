"""Writes a SmolLM3 checkpoint as one 4-bit GGUF file, since Ollama cannot import this architecture.

Usage: smollm3-to-gguf.py FOLDER OUT.gguf
"""
import json
import sys
from pathlib import Path

import gguf
import numpy as np


def tensors(folder: Path):
    for file in sorted(folder.glob("*.safetensors")):
        data = np.memmap(file, dtype=np.uint8, mode="r")
        start = 8 + int(data[:8].view("<u8")[0])
        header = json.loads(bytes(data[8:start]))
        header.pop("__metadata__", None)
        for name, at in header.items():
            assert at["dtype"] == "BF16", at
            begin, end = at["data_offsets"]
            yield name, data[start + begin : start + end].view("<u2").reshape(at["shape"])


def interleave(weights: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head; the checkpoint rotates its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def widen(bfloat16: np.ndarray) -> np.ndarray:
    return (bfloat16.astype("<u4") << 16).view("<f4")


def quantize(weights: np.ndarray, kind: gguf.GGMLQuantizationType) -> np.ndarray:
    """A few rows at a time, so that the widened copy stays small."""
    pieces = np.array_split(weights, len(weights) // 64)
    return np.concatenate([gguf.quantize(widen(rows), kind) for rows in pieces])


folder, out = Path(sys.argv[1]), sys.argv[2]
config = json.loads((folder / "config.json").read_text())
tokenizer = json.loads((folder / "tokenizer.json").read_text())
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(out, "smollm3")
writer.add_name("SmolLM3-3B")
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_rope_dimension_count(config["hidden_size"] // heads["q_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

tokens = {i: (text, gguf.TokenType.NORMAL) for text, i in tokenizer["model"]["vocab"].items()}
for added in tokenizer["added_tokens"]:
    kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    tokens[added["id"]] = (added["content"], kind)
ordered = [tokens[i] for i in range(config["vocab_size"])]
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smaug-bpe")
writer.add_token_list([text for text, _ in ordered])
writer.add_token_types([kind for _, kind in ordered])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
for name, weights in tensors(folder):
    target = names.get_name(name, try_suffixes=(".weight",))
    if (part := name.split(".")[-2]) in heads:
        weights = interleave(weights, heads[part])
    if weights.ndim == 1:
        writer.add_tensor(target, widen(weights))
    else:
        # The embedding is also the output layer, where four bits lose too much.
        kind = gguf.GGMLQuantizationType["Q8_0" if part == "embed_tokens" else "Q4_0"]
        writer.add_tensor(target, quantize(weights, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
