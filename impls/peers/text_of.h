/* A macro's value as a string literal, for the peers' version numbers. */
#ifndef RADIXLAB_PEERS_TEXT_OF_H
#define RADIXLAB_PEERS_TEXT_OF_H

#define TEXT_OF(macro) TEXT_OF_TOKENS(macro)
#define TEXT_OF_TOKENS(tokens) #tokens

#endif
