"""House rules that press and surprise the raiders: blind play, restless sentries, contacts and a clock."""
