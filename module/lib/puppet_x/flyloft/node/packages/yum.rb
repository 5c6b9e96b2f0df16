# frozen_string_literal: true

require_relative 'dnf'

module FlyloftNode
  module Packages
    # Where Yum 3 differs from DNF.
    class Yum < Dnf
      PLUGIN = 'yum-plugin-versionlock'

      # Its install never goes down, and passes over a version that it does not have.
      def install(wanted)
        @change.try(name, '-y', 'install', *specifications(wanted))
        now = versions
        refuse_missing(wanted.keys - now.keys)
        newer = wanted.select { |package, version| version && now[package] != version }
        @change.run(name, '-y', 'downgrade', *specifications(newer)) unless newer.empty?
      end

      # It matches whole entries only.
      def unlock(names)
        super(names.map { |package| "*:#{package}-[0-9]*" })
      end

      private

      def refuse_missing(names)
        raise Failure, "yum did not install #{names.join(', ')}" unless names.empty?
      end
    end
  end
end
