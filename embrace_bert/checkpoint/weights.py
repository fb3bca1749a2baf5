"""Load a checkpoint's model with the installed classes. No downloaded code is run."""

from pathlib import Path

from transformers import AutoModel

import embrace_bert.auto  # noqa: F401
from embrace_bert.models.modeling import EncoderWithHead
from embrace_core.errors import UserError
from perturbation_aug.pretrained import quiet_transformers


@quiet_transformers()
def load_model(folder: Path) -> EncoderWithHead:
    model, found = AutoModel.from_pretrained(folder, trust_remote_code=False, output_loading_info=True)
    if found["missing_keys"]:
        raise UserError(
            f"the checkpoint {folder} lacks weights, such as {min(found['missing_keys'])}.\n"
            "  Copy or download it again."
        )
    return model
