"""What `nplm-keyboard ibus` becomes."""

import asyncio
import sys

from nplm_keyboard.frontends.ibus.service import run
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.translation import system_locale, use_locale

# A key is answered while another thread predicts, without waiting out Python's usual 5 ms.
sys.setswitchinterval(0.0005)
use_locale(system_locale())
try:
    asyncio.run(run(select="--select" in sys.argv))
except UserError as error:
    sys.exit(str(error))
