# SPDX-License-Identifier: GPL-2.0
# rpm/build puts the version and a changelog in.
%{!?_unitdir:%global _unitdir %{_prefix}/lib/systemd/system}
%global module_source %{_usrsrc}/%{name}-%{version}

Name:           numacost
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Show what page faults and NUMA balancing cost
License:        GPL-2.0-only
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  binutils-devel
BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(json-c)
BuildRequires:  pkgconfig(libelf)
BuildRequires:  pkgconfig(ncursesw)
BuildRequires:  pkgconfig(smartcols)
BuildRequires:  pkgconfig(zlib)
Requires:       kmod
Recommends:     %{name}-dkms = %{version}-%{release}
# The reader works only with the module of its own release.
Conflicts:      %{name}-dkms < %{version}
Conflicts:      %{name}-dkms > %{version}

%description
numacost reports the latency of page faults, the pages migrated between nodes,
and which processes pay for them. It also checks kernel configs and runs A/B
experiments on NUMA balancing and transparent huge pages.

This package has the reader. Live measurement needs numacost-dkms.

%package dkms
Summary:        Kernel module that times page faults and counts page migrations
BuildArch:      noarch
Requires:       dkms
Requires(posttrans): dkms
Requires(preun): dkms
Recommends:     %{name} = %{version}-%{release}

%description dkms
The module measures page faults, NUMA balancing and page migration on an
unmodified kernel, and shows the figures in debugfs.

This package has its source, which DKMS builds for each installed kernel.

%prep
%setup -q

%build
%make_build -C tools CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"

%install
%make_install -C tools PREFIX=%{_prefix} units=%{buildroot}%{_unitdir}
mkdir -p %{buildroot}%{module_source}
cp -r Kbuild module %{buildroot}%{module_source}
sed 's/#MODULE_VERSION#/%{version}/' debian/numacost-dkms.dkms \
    >%{buildroot}%{module_source}/dkms.conf

%check
test "$(tools/numacost --version)" = "numacost %{version}"

# This runs after an upgrade has removed the old module. A kernel that the new one
# does not build for must not keep it from the others.
%posttrans dkms
dkms add -m %{name} -v %{version}
for headers in /lib/modules/*/build/Makefile; do
    kernel=$(echo "$headers" | cut -d/ -f4)
    test -e "$headers" && dkms install -m %{name} -v %{version} -k "$kernel"
done
exit 0

%preun dkms
dkms remove -m %{name} -v %{version} --all
exit 0

%files
%license COPYING
%doc CHANGELOG.md README.md docs/*.md
%{_bindir}/numacost
%{_mandir}/man8/numacost.8*
%{_datadir}/bash-completion/completions/numacost
%{_unitdir}/numacost-prometheus.service
%{_unitdir}/numacost-prometheus.timer
%{_unitdir}/numacost-record.service

%files dkms
%license COPYING
%{module_source}

%changelog
