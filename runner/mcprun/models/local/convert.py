"""Converting Granite's published weights to an 8-bit GGUF file, which is what llama.cpp reads."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (gives numpy the bfloat16 in which the weights come)
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Tensor = NDArray[Any]


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "granite")
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, source)
    eight_bit = gguf.GGMLQuantizationType.Q8_0
    for name, stored in _tensors(load_file(source / "model.safetensors"), config):
        tensor = stored.astype(np.float32, order="C")
        if tensor.ndim > 1:
            writer.add_tensor(f"{name}.weight", gguf.quantize(tensor, eight_bit), raw_dtype=eight_bit)
        else:  # norms are tiny, and llama.cpp wants them in full precision
            writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    settings: dict[str, Any] = {
        "num_hidden_layers": writer.add_block_count,
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "shared_intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "attention_multiplier": writer.add_attention_scale,
        "embedding_multiplier": writer.add_embedding_scale,
        "residual_multiplier": writer.add_residual_scale,
        "logits_scaling": writer.add_logit_scale,
        "bos_token_id": writer.add_bos_token_id,
        "eos_token_id": writer.add_eos_token_id,
    }
    for key, add in settings.items():
        add(config[key])
    writer.add_rope_dimension_count(_head_size(config))


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    texts = [""] * config["vocab_size"]
    kinds = [gguf.TokenType.NORMAL.value] * config["vocab_size"]
    for text, number in tokenizer["model"]["vocab"].items():
        texts[number] = text
    for token in tokenizer["added_tokens"]:
        texts[token["id"]] = token["content"]
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        kinds[token["id"]] = kind.value
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")  # llama.cpp's name for the pattern that splits Granite's input
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([f"{left} {right}" for left, right in tokenizer["model"]["merges"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template((source / "chat_template.jinja").read_text("utf-8"))


def _tensors(weights: dict[str, Tensor], config: dict[str, Any]) -> Iterator[tuple[str, Tensor]]:
    """Each tensor, under llama.cpp's name for it and in its layout."""
    yield "token_embd", weights["model.embed_tokens.weight"]
    yield "output_norm", weights["model.norm.weight"]
    size, width = _head_size(config), config["shared_intermediate_size"]
    for layer in range(config["num_hidden_layers"]):
        for ours, theirs in _LAYER.items():
            tensor = weights[f"model.layers.{layer}.{theirs}.weight"]
            if ours in ("attn_q", "attn_k"):
                tensor = tensor[_paired_rows(len(tensor), size)]
            elif ours in ("ffn_gate", "ffn_up"):  # published as one matrix, the gate first
                tensor = tensor[:width] if ours == "ffn_gate" else tensor[width:]
            yield f"blk.{layer}.{ours}", tensor


_LAYER = {
    "attn_norm": "input_layernorm",
    "attn_q": "self_attn.q_proj",
    "attn_k": "self_attn.k_proj",
    "attn_v": "self_attn.v_proj",
    "attn_output": "self_attn.o_proj",
    "ffn_norm": "post_attention_layernorm",
    "ffn_gate": "shared_mlp.input_linear",
    "ffn_up": "shared_mlp.input_linear",
    "ffn_down": "shared_mlp.output_linear",
}


def _head_size(config: dict[str, Any]) -> int:
    return int(config["hidden_size"] // config["num_attention_heads"])


def _paired_rows(rows: int, head_size: int) -> list[int]:
    """Rotary embedding turns row i of a head with row i + half. llama.cpp wants the two side by side."""
    half = head_size // 2
    return [head + i + side for head in range(0, rows, head_size) for i in range(half) for side in (0, half)]
