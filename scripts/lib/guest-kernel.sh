# shellcheck shell=bash
# Fetches the distribution's kernel for the guest, without installing it. Source it after common.sh.

guest_modules=(virtio_pci virtio_console 9pnet_virtio 9p overlay veth ib_uverbs rdma_ucm rdma_rxe)

# Debian has one package; Ubuntu keeps the modules in one or two more.
kernel_packages() {
    local meta
    for meta in linux-image-amd64 linux-image-generic; do
        LC_ALL=C apt-cache depends --recurse --important "$meta" 2>/dev/null |
            grep -E '^linux-(image|binary|modules|modules-extra)-[0-9]' && return
    done
}

# Copies the modules that the guest needs from the tree $1 to the folder $2, named in loading order.
pick_modules() {
    local tree=$1 version=$2 to=$3 list file target count=100
    local modprobe=(modprobe -C /dev/null -d "$tree" -S "$version" --show-depends -a)
    depmod -b "$tree" "$version" 2>/dev/null
    # Before Linux 6.14 rdma_rxe needs crc32_generic without saying so. Later kernels lack that module.
    list=$("${modprobe[@]}" crc32_generic 2>/dev/null || true; "${modprobe[@]}" "${guest_modules[@]}") ||
        die "kernel $version lacks a module that the guest needs"
    mkdir "$to"
    while IFS= read -r file; do
        target=$to/$((count++))-${file##*/}
        case $file in
        *.xz) xz -dc "$file" >"${target%.xz}" ;;
        *.zst) zstd -qdc "$file" >"${target%.zst}" ;;
        *) cp "$file" "$target" ;;
        esac
    done < <(sed -n 's/^insmod \(.*\.ko[.a-z]*\).*/\1/p' <<<"$list" | awk '!seen[$0]++')
}

download_kernel() {
    local packages
    mapfile -t packages < <(kernel_packages)
    ((${#packages[@]})) || return 1
    say "fetching ${packages[*]} for the guest"
    (cd "$1" && timeout 900 apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${packages[@]}" >&2)
}

# Makes the folder $1 with vmlinuz and modules/, working in the empty folder $2.
fetch_kernel() {
    local to=$1 work=$2 tree=$2/tree file images staged
    has apt-get || die "the guest's kernel is a Debian or Ubuntu package, and this machine has no apt"
    download_kernel "$work" || { refresh_apt && download_kernel "$work"; } ||
        die "could not fetch a kernel package. Run 'sudo apt-get update', then try again."
    for file in "$work"/*.deb; do
        dpkg-deb -x "$file" "$tree"
    done
    [[ -e $tree/lib ]] || ln -s usr/lib "$tree/lib"
    images=("$tree"/boot/vmlinuz-*)
    mkdir "$work/kernel"
    cp -L "${images[0]}" "$work/kernel/vmlinuz"
    PATH=$PATH:/usr/sbin:/sbin pick_modules "$tree" "${images[0]##*/vmlinuz-}" "$work/kernel/modules"
    # The cache gets a whole kernel or none, even if another run is fetching one too.
    staged=$(mktemp -d "$to.XXXXXX")
    cp -r "$work/kernel/." "$staged"
    mv -T "$staged" "$to" 2>/dev/null || rm -r "$staged"
}
