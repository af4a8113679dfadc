"""The steps that read and change a course: release, audit, grade, upgrade, restore."""
