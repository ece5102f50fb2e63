from nplm_keyboard.cli.main import main

main()
