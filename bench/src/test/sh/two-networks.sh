#!/usr/bin/env bash
# Runs a command as three PMI ranks: 0 and 2 in this network, and 1 in another, behind a veth pair. Start it in user,
# network, UTS and mount namespaces of its own, in a scratch folder.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

hostname node1
printf '127.0.0.1 localhost\n192.0.2.1 node1\n' >hosts
mount --bind hosts /etc/hosts
mount -t tmpfs none /run
ip netns add far
ip link add near type veth peer name far netns far
ip address add 192.0.2.1/24 dev near
ip -n far address add 192.0.2.2/24 dev far
for link in lo near; do ip link set "$link" up; done
for link in lo far; do ip -n far link set "$link" up; done

export PMI_SIZE=3
PMI_RANK=1 nsenter --net=/run/netns/far "$@" &
PMI_RANK=2 "$@" &
PMI_RANK=0 "$@"
wait
