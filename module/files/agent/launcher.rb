# frozen_string_literal: true

require 'etc'
require_relative 'allowed_job'
require_relative 'server'
require_relative 'task'

module FlyloftAgent
  # Turns an offer into a plan, if the node allows it, and gives that to a supervisor.
  class Launcher
    SUPERVISOR = File.join(__dir__, 'supervisor.rb')
    MOST_OUTPUT = 1 << 28

    def initialize(config, server, run)
      @config = config
      @server = server
      @run = run
    end

    def launch(offer)
      plan = JSON.generate(plan(offer))
      start_supervisor(plan)
    rescue Refusal, Server::Away
      raise
    rescue SystemCallError => e
      raise Refusal, "This node cannot prepare the job: #{e.message}"
    rescue StandardError => e
      raise Refusal, "This node cannot make sense of the job or of its own definition: #{e.class}"
    end

    private

    def plan(offer)
      job = AllowedJob.new(@config, offer.fetch('work'))
      account = account(job.user)
      action = { variables: {}, input: '', success: [0] }.merge(action(job, account))
      base = { 'PATH' => @config.path, 'HOME' => account.dir, 'USER' => account.name, 'LOGNAME' => account.name,
               'LANG' => 'C.UTF-8', 'FLYLOFT_JOB' => Integer(offer.fetch('job')).to_s }
      action.merge(variables: base.merge(job.variables, action[:variables]), user: account.name,
                   time_limit: job.time_limit, most_output: [Integer(offer.fetch('max_log_size')), MOST_OUTPUT].min)
    end

    def action(job, account)
      case job.kind
      when 'command' then { command: job.command }
      when 'puppet' then { command: @config.puppet + job.puppet_arguments, success: [0, 2] }
      when 'task' then Task.new(@server, job).install(@run.task_directory, account, @config.ruby)
      else raise Refusal, "This agent knows no job of the kind #{job.kind}"
      end
    end

    def account(name)
      Etc.getpwnam(name).tap do |found|
        raise Refusal, "This agent cannot run anything as #{name}" unless [0, found.uid].include?(Process.euid)
      end
    rescue ArgumentError
      raise Refusal, "This node has no user #{name}"
    end

    # The plan may hold secrets, so it goes through a pipe. A failure here must never be tried again.
    def start_supervisor(plan)
      @run.lock do |lock|
        IO.pipe do |reader, writer|
          Process.detach(spawn(@config.ruby, SUPERVISOR, @run.directory, in: reader, 3 => lock))
          reader.close
          writer.write(plan)
        end
      end
    rescue SystemCallError => e
      @run.finish('failed', "The agent could not start it: #{e.message}")
    end
  end
end
