// Lets programs include this name; the prelude has already declared what it holds.
#pragma once
