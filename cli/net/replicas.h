/* A scene's dynamic bodies on the network. A client runs no engine, and its copy of each goes where
 * the server says. The server's copy meets nothing: it follows the engine, and is what is sent. */
#ifndef TOOL_NET_REPLICAS_H
#define TOOL_NET_REPLICAS_H

#include "amble/net.h"
#include "scene/stage.h"

/* Fills the stage's empty places for dynamic bodies. */
bool replicas_create(stage *live, problem *error);

/* After the engine's step and before the world's. */
bool replicas_follow_engine(stage *live, amble_net_server *server, problem *error);

#endif
