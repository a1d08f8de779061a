c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "anomaly-detection"
c.ExecutePreprocessor.timeout = 120
