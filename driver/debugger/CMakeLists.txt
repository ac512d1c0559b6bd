lanewise_library(debugger PUBLIC lanewise_driver Threads::Threads)
