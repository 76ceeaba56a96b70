// The main file of the precompiled prelude, whose headers all come from the command line.
