// Loads and stores with cache hints, as the plain accesses that they are to the simulator.
#pragma once

#define CUDALINT_HINTED_LOAD(name)                                                                                     \
  template <class Ty> CUDALINT_DEVICE Ty name(const Ty *address) { return *address; }
#define CUDALINT_HINTED_STORE(name)                                                                                    \
  template <class Ty> CUDALINT_DEVICE void name(Ty *address, typename __cudalint::Identity<Ty>::type value) {          \
    *address = value;                                                                                                  \
  }

CUDALINT_HINTED_LOAD(__ldg)
CUDALINT_HINTED_LOAD(__ldca)
CUDALINT_HINTED_LOAD(__ldcg)
CUDALINT_HINTED_LOAD(__ldcs)
CUDALINT_HINTED_LOAD(__ldcv)
CUDALINT_HINTED_LOAD(__ldlu)
CUDALINT_HINTED_STORE(__stcg)
CUDALINT_HINTED_STORE(__stcs)
CUDALINT_HINTED_STORE(__stwb)
CUDALINT_HINTED_STORE(__stwt)
