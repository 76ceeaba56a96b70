// Satisfies Clang's wrapper, which includes this cuRAND header even where the toolkit was installed without cuRAND.
#pragma once
