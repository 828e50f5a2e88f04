"""What every layer may use. Nothing here knows of windows, traces or machines.

`arguments` and `pictures` check what users pass, and `terminal` prints their text safely.
`output_files` makes an output appear whole or not at all. `user_code` and `user_modules` run a
user's Python, `workspace` runs other programs, and `symbols` names an address in one of those.
"""
