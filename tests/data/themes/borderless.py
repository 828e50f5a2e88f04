"""Wide round corners that cut into the content, and a console in a smooth font."""

import wsbe

theme = wsbe.Theme(FRAME=0, WINDOW_RADIUS=18, CONTROL_RADIUS=14, console_font=wsbe.font(15))
