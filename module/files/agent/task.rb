# frozen_string_literal: true

require 'digest'
require 'fileutils'
require_relative 'server'

module FlyloftAgent
  # Fetches a module's task from Puppet Server's own routes, and says how to run it, as Bolt would.
  class Task
    FEATURES = %w[shell puppet-agent].freeze
    SAFE_NAME = %r{\A\w[\w.+-]*(/\w[\w.+-]*)*\z}.freeze
    MOST_BYTES = 100 << 20

    def initialize(server, job)
      @server = server
      @job = job
      @module, @name = job.task.split('::')
    end

    def install(directory, account, ruby)
      details = JSON.parse(fetch("/puppet/v3/tasks/#{@module}/#{@name || 'init'}", {}, 'application/json'))
      executable, method, files = choose(details['metadata'] || {}, details.fetch('files'))
      check_pin([executable, method, files.transform_values { |file| file.fetch('sha256') }.sort])
      download(directory, account, files)
      program = File.join(directory, executable)
      input(method, directory).merge(command: program.end_with?('.rb') ? [ruby, program] : [program])
    end

    private

    # The files by their place in the directory. Those of other implementations are left out.
    def choose(metadata, files)
      own, shared = files.partition { |file| !file.fetch('filename').include?('/') }
      chosen = implementation(metadata, own)
      main = own.find { |file| file['filename'] == chosen['name'] }
      raise Refusal, "The task #{@job.task} has no implementation for this node" unless main

      executable = "#{@module}/tasks/#{main['filename']}"
      [executable, chosen['input_method'] || metadata['input_method'] || 'both',
       shared.to_h { |file| [file['filename'], file] }.merge(executable => main)]
    end

    def implementation(metadata, files)
      all = metadata['implementations'] || files.map { |file| { 'name' => file['filename'] } }
      all.find { |each| (Array(each['requirements']) - FEATURES).empty? } || {}
    end

    def check_pin(content)
      digest = Digest::SHA256.hexdigest(JSON.generate(content))
      return if @job.sha256.nil? || Array(@job.sha256).any? { |pin| pin.to_s.casecmp?(digest) }

      raise Refusal, "The task #{@job.task} has the checksum #{digest}, which this node has not pinned"
    end

    def download(directory, account, files)
      raise Refusal, 'The task is too large' if files.sum { |_, file| file.fetch('size_bytes') } > MOST_BYTES

      FileUtils.mkdir_p(directory, mode: 0o750)
      File.chown(nil, account.gid, directory) if Process.euid.zero?
      files.each do |name, file|
        raise Refusal, "The task has a file named #{name}" unless SAFE_NAME.match?(name)

        path = File.join(directory, name)
        FileUtils.mkdir_p(File.dirname(path), mode: 0o755)
        File.binwrite(path, content(name, file))
        File.chmod(0o755, path)
      end
    end

    def content(name, file)
      path = file.fetch('uri').fetch('path').gsub(%r{[^\w/.~-]}) { |it| URI.encode_www_form_component(it) }
      fetch(path, file['uri'].fetch('params'), 'application/octet-stream').tap do |bytes|
        raise Refusal, "#{name} changed while it was fetched" if Digest::SHA256.hexdigest(bytes) != file['sha256']
      end
    end

    def fetch(path, query, type)
      @server.get(path, { 'environment' => @job.task_environment }.merge(query), type) || ''
    rescue Server::Unexpected => e
      raise if [502, 503, 504].include?(e.status)

      raise Refusal, "The server does not give the task #{@job.task}: #{e.message}"
    end

    def input(method, directory)
      raise Refusal, "The task takes its input by #{method}" unless %w[both stdin environment].include?(method)

      values = @job.parameters.merge('_task' => @job.task, '_installdir' => directory)
      variables = values.to_h { |name, value| ["PT_#{name}", value.is_a?(String) ? value : JSON.generate(value)] }
      { input: method == 'environment' ? '' : JSON.generate(values), variables: method == 'stdin' ? {} : variables }
    end
  end
end
