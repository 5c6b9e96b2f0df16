# frozen_string_literal: true

# Usage: ruby --disable-gems relocated_ruby.rb ROOT PROGRAM [ARGUMENTS]
# Runs PROGRAM with the libraries unpacked under ROOT, and none of the machine's.
root, program = ARGV.shift(2)
$LOAD_PATH.map! { |dir| dir.start_with?(root) ? dir : root + dir }
ENV.delete('RUBYLIB')
require 'rubygems'
$PROGRAM_NAME = program
load program
