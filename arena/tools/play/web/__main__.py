from arena.tools.play.web.process import main

main()
