# Shows new findings in a merge request's Code Quality widget. The job's image needs cudalint and g++.
cudalint:
  script:
    - cudalint --format gitlab=gl-code-quality.json --format html=cudalint.html
  allow_failure:
    exit_codes: 1
  artifacts:
    when: always
    paths: [cudalint.html]
    reports:
      codequality: gl-code-quality.json
