site_name: inducta
use_directory_urls: false
strict: true
validation:
  anchors: warn
  omitted_files: warn
theme:
  name: readthedocs
  highlightjs: false
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: ["!^_", "!^(model|matched|encoded|check_classes|search|caller)$"]
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            docstring_section_style: list
            docstring_options:
              warn_missing_types: false
              warn_unknown_params: false
nav:
  - index.md
  - Methods: [trees.md, rules.md, associations.md, concepts.md, ebl.md, networks.md, evolution.md]
  - Using it: [reading.md, exports.md, reports.md, scale.md, switching.md]
  - Reference: [python.md, limits.md, model-files.md, benchmarks.md, architecture.md]
