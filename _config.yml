# Jupyter Book 1 settings. docs/book.md says how to build the book and write for it.
title: Learning to Classify
author: the authors of the course
copyright: "2026"

# This folder also holds the answers and class data: only listed pages may be published.
only_build_toc_files: true
exclude_patterns:
  [".*", "**/.*", autograded, benchmarks, demo, docs, exams, exercises, feedback, handouts, reports,
   marking, sheets, slm-demo, slmcourse, slmlib, solutions, submitted, tests, uploads]

execute:
  timeout: 180 # seconds for one cell
  # `slm book` runs the cells itself. These keep a plain `jupyter-book build .` as strict.
  execute_notebooks: force
  raise_on_error: true
  stderr_output: error

parse:
  myst_enable_extensions: [attrs_inline, colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/favicon.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Listed in full, to leave out Thebe, whose script fails on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc # never viewcode, which would publish the library's source
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_proof
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
      - slmcourse._book.extension
      - slmcourse._book.live
      - slmcourse._book.quiz
    language: en
    add_module_names: false
    autodoc_member_order: groupwise
    autodoc_typehints: none
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    exercise_style: solution_follow_exercise
    html_context: { default_mode: auto }
    html_copy_source: false
    html_css_files: [book.css]
    html_domain_indices: false
    html_js_files: [book.js]
    html_static_path: [book/_static]
    html_theme_options:
      extra_footer: Text under CC BY 4.0, code under the MIT licence.
      home_page_in_toc: true
      navbar_persistent: [] # otherwise the menu button is dead on phones
      search_bar_text: Search the book
      use_download_button: false # chapters link to their own notebooks
      use_fullscreen_button: false
    html_use_index: false
    mathjax_path: mathjax/tex-chtml.js
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    napoleon_use_param: false
    napoleon_use_rtype: false
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    numfig_format: { figure: Figure %s }
    toc_object_entries_show_parents: hide
