# frozen_string_literal: true

module Seedpin
  # Prepended to RSpec::Core::Example.
  module RSpecExample
    def run(*)
      Seedpin.scoped(Seedpin.rspec_name(metadata)) { super }
    end
  end

  # Prepended to the singleton class of RSpec::Core::ExampleGroup, for `before(:context)`.
  module RSpecGroup
    def run(*)
      Seedpin.start_file(metadata[:rerun_file_path])
      Seedpin.scoped(Seedpin.rspec_name(metadata)) { super }
    end
  end

  # Prepended to the class that holds the seed, which spec_helper.rb usually hands to srand.
  module RSpecOrdering
    def initialize(*)
      super
      Seedpin.runner_seed = seed
    end
  end

  # RSpec's own id for it, such as [1:2], since examples need not have descriptions.
  def self.rspec_name(metadata)
    "#{File.absolute_path(metadata[:rerun_file_path])}::[#{metadata[:scoped_id]}]"
  end

  # RSpec times its examples with this method, which tests do not use.
  def self.use_real_durations
    read_clock = Process.method(:clock_gettime)
    offset = RSpec::Core::Time.now - read_clock.call(Process::CLOCK_MONOTONIC)
    RSpec::Core::Time.singleton_class.remove_method(:now)
    RSpec::Core::Time.define_singleton_method(:now) do
      offset + read_clock.call(Process::CLOCK_MONOTONIC)
    end
  end

  # Prepended to RSpec::Core::Reporter.
  module RSpecReporter
    def initialize(*)
      Seedpin.use_real_durations if Seedpin.tell('runner-clock')
      super
    end
  end

  RSpec::Core::Reporter.prepend(RSpecReporter)
  RSpec::Core::Example.prepend(RSpecExample)
  RSpec::Core::ExampleGroup.singleton_class.prepend(RSpecGroup)
  RSpec::Core::Ordering::ConfigurationManager.prepend(RSpecOrdering)
end
