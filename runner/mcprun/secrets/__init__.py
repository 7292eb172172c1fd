"""The rules on secrets: which values are secret, and where each kind is taken out of text.

| kind of value                                   | is replaced                                           |
| ----------------------------------------------- | ----------------------------------------------------- |
| a secret that the job uses                      | everywhere; a row that holds one is refused           |
| a suspected one, such as an unused `.env` entry | in outside text, unless the job's own data holds it   |
| a plain word or number                          | in outside text, only where it stands as a credential |

Outside text is what a server, a provider or a file gives, and it goes through a `Redactor`. Prompts, a call's
arguments and outputs are made of the job's own data, so they go through `Redactor.own`, the first rule alone.
"""

from mcprun.secrets.credentials import LONG, basic_credentials, embedded_secrets, is_credential, is_plain_word
from mcprun.secrets.finder import SecretFinder
from mcprun.secrets.redactor import NO_SECRETS, REDACTED, Redactor, SecretHash, StreamRedactor, hidden_parts

__all__ = [
    "LONG",
    "NO_SECRETS",
    "REDACTED",
    "Redactor",
    "SecretFinder",
    "SecretHash",
    "StreamRedactor",
    "basic_credentials",
    "embedded_secrets",
    "hidden_parts",
    "is_credential",
    "is_plain_word",
]
