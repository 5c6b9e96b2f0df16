# frozen_string_literal: true

require_relative 'packages/apt'
require_relative 'packages/dnf'
require_relative 'packages/yum'
require_relative 'packages/zypper'

module FlyloftNode
  # The package managers. Manager says what each of them does.
  module Packages
    FAMILIES = { /\b(debian|ubuntu)\b/ => 'debian', /suse|\bsles\b/ => 'suse',
                 /\b(rhel|fedora|centos|amzn)\b/ => 'redhat' }.freeze

    # By the system, not by its programs, as Debian also packages DNF and Zypper.
    def self.family
      ids = File.readlines('/etc/os-release').grep(/\AID(_LIKE)?=/).join
      FAMILIES.find { |pattern, _| pattern.match?(ids) }&.last
    rescue Errno::ENOENT
      nil
    end

    def self.manager(family = self.family, **options)
      kind = { 'debian' => Apt, 'suse' => Zypper, 'redhat' => Command.find('dnf') ? Dnf : Yum }[family]
      raise Failure, 'This system is not of the Debian, Red Hat or SUSE family' unless kind

      kind.new(**options)
    end
  end
end
